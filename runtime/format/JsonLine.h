//===- JsonLine.h - One record of a profile file ----------------*- C++ -*-===//

#ifndef JITSCOPE_RUNTIME_JSONLINE_H
#define JITSCOPE_RUNTIME_JSONLINE_H

#include "schema/Records.h"

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace jitscope::runtime {

/// Appends one JSON object and a newline. The runtime is loaded into other
/// people's programs, so it brings no library along for this.
class JsonLine {
public:
  explicit JsonLine(std::string &Out) : Out(Out) { Out += '{'; }

  /// A byte that is not UTF-8 is written as the four characters \xNN.
  JsonLine &text(std::string_view Key, std::string_view Value);
  JsonLine &number(std::string_view Key, uint64_t Value);
  JsonLine &numbers(std::string_view Key, std::span<const uint64_t> Values);

  /// These leave out an empty text, 0 and false, as the format allows.
  JsonLine &optionalText(std::string_view Key, std::string_view Value);
  JsonLine &optionalNumber(std::string_view Key, uint64_t Value);
  JsonLine &flag(std::string_view Key, bool Value);

  /// Takes a packed Message, and leaves out an empty one.
  JsonLine &message(std::string_view Key, std::string_view Packed);

  JsonLine &beginObject(std::string_view Key);
  JsonLine &endObject();

  void end() { Out += "}\n"; }

private:
  void appendKey(std::string_view Key);

  std::string &Out;
};

inline JsonLine beginRecord(std::string &Out, std::string_view Type) {
  return JsonLine(Out).text(field::Type, Type);
}

} // namespace jitscope::runtime

#endif
