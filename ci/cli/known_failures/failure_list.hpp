// The file of failures that a team has accepted for now, as docs/ci.md describes it. Edits leave the rest of its text.
#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "ci/cli/results/results.hpp"

namespace jmemcheck::cli {

struct ListedFailure {
  bool concerns(const std::string& target_name) const;
  std::string signature() const { return Violation{requirement, symptom}.signature(); }

  Requirement requirement;
  std::string symptom;
  KnownFailure known;
  // It must still fail, or the failure that was listed is gone.
  std::optional<Trace> trace;
  // Empty for any.
  std::string operation;
  std::string target_pattern;
  std::string mode;
  // Its lines in the file, from 1.
  std::size_t first_line = 0;
  std::size_t last_line = 0;
};

// A pattern that matches this name alone.
std::string pattern_for(const std::string& target_name);

class FailureList {
 public:
  // A file that does not exist is an empty list if `may_be_new`. Throws std::runtime_error with file and line.
  FailureList(std::filesystem::path file, bool may_be_new);

  const std::filesystem::path& file() const { return file_; }
  // An edit replaces them all.
  const std::vector<ListedFailure>& entries() const { return entries_; }
  // Whether an entry covers every failure with this signature, whatever its trace.
  bool covers_all(const std::string& signature, const std::string& target_name) const;
  // "known.toml:12".
  std::string place_of(const ListedFailure& entry) const;

  void append(const ListedFailure& entry);
  void remove(const std::vector<const ListedFailure*>& entries);
  // Both throw std::runtime_error.
  void require_writable() const;
  void save() const;

 private:
  void parse();

  std::filesystem::path file_;
  std::string text_;
  std::vector<ListedFailure> entries_;
};

}  // namespace jmemcheck::cli
