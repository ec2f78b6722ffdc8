#include "sut/targets/jvm/classes/loaded_attachments.hpp"

#include <set>

#include "model/contract/operations/metadata.hpp"
#include "model/contract/operations/threads.hpp"
#include "sut/targets/jvm/classes/loaded_classes.hpp"

namespace jmemcheck::jvm {

// The attachment "class files" lists the keys. A key is an operation's code and up to two of its operands, two bytes
// each; the file of the n-th is the attachment "class file n".
void attach_loaded_classes(const Trace& trace, std::vector<Attachment>& attachments) {
  std::set<Bytes> known;
  Bytes keys;
  const auto attach = [&](OpCode code, std::int64_t first, std::int64_t second, auto write) {
    Bytes key;
    for (const std::int64_t part : {std::int64_t{code}, first, second}) {
      put(key, part, 2);
    }
    if (known.insert(key).second) {
      keys += key;
      attachments.push_back({"class file " + std::to_string(known.size() - 1), write(), false});
    }
  };
  const auto attach_bulk = [&](std::int64_t constants, std::int64_t methods) {
    attach(code_of<op::FillMetadata>(), 0, constants, [&] { return bulk_class_file(constants); });
    attach(code_of<op::FillMetadata>(), 1, methods, [&] { return bulk_base_file(methods); });
  };
  const auto attach_churned = [&](std::int64_t constants) {
    attach(code_of<op::ChurnLoaders>(), 0, constants, [&] { return loaded_class_file(0, 0, constants).bytes; });
  };

  for (const Operation& operation : trace.operations) {
    if (operation.is<op::DefineClass>()) {
      const auto op = operation.as<op::DefineClass>();
      attach(operation.code, op.class_name.value, op.seed.value,
             [&] { return loaded_class_file(op.class_name.value, op.seed.value).bytes; });
    } else if (operation.is<op::DefineDamaged>()) {
      const auto op = operation.as<op::DefineDamaged>();
      attach(operation.code, op.class_name.value, op.damage.value, [&] {
        return damaged_class_file(op.class_name.value, static_cast<op::DefineDamaged::Damage>(op.damage.value));
      });
    } else if (operation.is<op::ChurnLoaders>()) {
      attach_churned(operation.as<op::ChurnLoaders>().constants.value);
    } else if (operation.is<op::WithLoadingCompany>()) {
      attach_churned(operation.as<op::WithLoadingCompany>().length.value);
    } else if (operation.is<op::FillMetadata>()) {
      const auto op = operation.as<op::FillMetadata>();
      attach_bulk(op.constants.value, op.inherited_methods.value);
    } else if (operation.is<op::RejectDefinitions>()) {
      attach_bulk(operation.as<op::RejectDefinitions>().constants.value, 0);
    } else if (operation.is<op::HeatCode>()) {
      attach(operation.code, 0, 0, heated_class_file);
    }
  }
  if (!keys.empty()) {
    attachments.push_back({"class files", keys, false});
  }
}

}  // namespace jmemcheck::jvm
