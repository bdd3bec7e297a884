//===- Record.h - Checked access to one line of a profile -------*- C++ -*-===//

#ifndef JITSCOPE_PROFILE_RECORD_H
#define JITSCOPE_PROFILE_RECORD_H

#include "profile/Profile.h"

#include <memory>
#include <nlohmann/json_fwd.hpp>

namespace jitscope {

class Fields;

/// An absent field reads as 0, false or empty. So does a bad one, and the first
/// such problem is kept, which lets a caller read a record and then check once.
class Record {
public:
  /// \p Line must outlive the record.
  explicit Record(std::string_view Line);
  ~Record();

  std::string getText(std::string_view Key);
  /// Either a list of codes with their arguments, or a host's own text.
  Message getMessage(std::string_view Key);
  /// An amount, which reports may add to others.
  uint64_t getNumber(std::string_view Key);
  /// A moment or an identifier, which may be as large as it likes.
  uint64_t getPosition(std::string_view Key);
  bool getFlag(std::string_view Key);
  std::map<std::string, std::string> getTexts(std::string_view Key);
  Phases getNumbers(std::string_view Key);
  std::vector<uint64_t> getList(std::string_view Key);
  /// The same, for numbers that reports may add up.
  std::vector<uint64_t> getAmounts(std::string_view Key);

  /// Reads a reference to one of the \p Count records that it may refer to.
  std::optional<size_t> getOptionalIndex(std::string_view Key, size_t Count);
  size_t getIndex(std::string_view Key, size_t Count);

  /// Of the amounts read so far. It stops at its largest value.
  uint64_t getSum() const { return Sum; }

  void reject(std::string Why);
  /// Empty if there was none.
  const std::string &getProblem() const { return Problem; }

private:
  using Json = nlohmann::ordered_json;
  using Check = bool (Json::*)() const noexcept;

  uint64_t addToSum(uint64_t Amount);
  const Json *find(std::string_view Key, Check HasType, const char *Expected);

  std::unique_ptr<Fields> Parsed;
  std::string Problem;
  uint64_t Sum = 0;
};

} // namespace jitscope

#endif
