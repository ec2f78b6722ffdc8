# A build step: writes the class files in CLASSES to OUTPUT as the definition of compiled_probe().

file(GLOB files "${CLASSES}/*.class")
set(entries "")
foreach(file IN LISTS files)
  cmake_path(GET file STEM name)
  file(READ "${file}" bytes HEX)
  string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${bytes}")
  string(APPEND entries "      {\"${name}\", \"${bytes}\"sv},\n")
endforeach()

file(WRITE "${OUTPUT}" "#include \"sut/targets/jvm/embedding/compiled_probe.hpp\"

std::span<const jmemcheck::jvm::CompiledClass> jmemcheck::jvm::compiled_probe() {
  using namespace std::string_view_literals;
  static constexpr CompiledClass classes[] = {
${entries}  };
  return classes;
}
")
