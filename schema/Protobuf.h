//===- Protobuf.h - The wire format of protocol buffers ---------*- C++ -*-===//
//
// XLA's traces and pprof's profiles have this format. Google's library would
// add megabytes to the runtime, which is loaded into every profiled program,
// and no small one can be had from both Debian and conda-forge.
//
//===----------------------------------------------------------------------===//

#ifndef JITSCOPE_SCHEMA_PROTOBUF_H
#define JITSCOPE_SCHEMA_PROTOBUF_H

#include <cstdint>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace jitscope::protobuf {

enum WireType : uint8_t { Varint = 0, Fixed64 = 1, Delimited = 2, Fixed32 = 5 };

struct Malformed : std::runtime_error {
  using runtime_error::runtime_error;
};

/// A field is a number or some bytes. We need none of a fixed width.
struct Field {
  uint32_t Tag = 0;
  uint64_t Number = 0;
  std::string_view Bytes;
};

inline std::string_view takeBytes(std::string_view &Rest, uint64_t Size) {
  if (Size > Rest.size())
    throw Malformed("it ends in the middle of a field");
  std::string_view Taken = Rest.substr(0, Size);
  Rest.remove_prefix(Size);
  return Taken;
}

inline uint64_t takeNumber(std::string_view &Rest) {
  uint64_t Number = 0;
  for (unsigned Shift = 0; Shift < 64; Shift += 7) {
    auto Byte = uint8_t(takeBytes(Rest, 1)[0]);
    Number |= uint64_t(Byte & 0x7f) << Shift;
    if (Byte < 0x80)
      return Number;
  }
  throw Malformed("a number is too long");
}

template <typename VisitT>
void forEachField(std::string_view Message, VisitT Visit) {
  while (!Message.empty()) {
    uint64_t Key = takeNumber(Message);
    Field Read{uint32_t(Key >> 3)};
    if (Read.Tag == 0 || Key > UINT32_MAX)
      throw Malformed("a field has no valid number");
    switch (Key & 7) {
    case Varint:
      Read.Number = takeNumber(Message);
      break;
    case Delimited:
      Read.Bytes = takeBytes(Message, takeNumber(Message));
      break;
    case Fixed64:
      takeBytes(Message, sizeof(uint64_t));
      break;
    case Fixed32:
      takeBytes(Message, sizeof(uint32_t));
      break;
    default:
      throw Malformed("a field has an unknown type");
    }
    Visit(Read);
  }
}

/// An absent field is 0 and empty.
inline Field findField(std::string_view Message, uint32_t Tag) {
  Field Found;
  forEachField(Message, [&](const Field &F) {
    if (F.Tag == Tag)
      Found = F;
  });
  return Found;
}

template <typename VisitT>
void forEachWithTag(std::string_view Message, uint32_t Tag, VisitT Visit) {
  forEachField(Message, [&](const Field &F) {
    if (F.Tag == Tag)
      Visit(F.Bytes);
  });
}

/// Reads the bytes of a repeated field of numbers.
inline std::vector<uint64_t> unpackNumbers(std::string_view Packed) {
  std::vector<uint64_t> Numbers;
  while (!Packed.empty())
    Numbers.push_back(takeNumber(Packed));
  return Numbers;
}

class Writer {
public:
  Writer &add(uint32_t Tag, uint64_t Number) {
    append(Tag << 3 | Varint);
    append(Number);
    return *this;
  }
  Writer &add(uint32_t Tag, std::string_view Text) {
    append(Tag << 3 | Delimited);
    append(Text.size());
    Bytes += Text;
    return *this;
  }
  Writer &add(uint32_t Tag, const Writer &Inner) {
    return add(Tag, Inner.Bytes);
  }
  Writer &addPacked(uint32_t Tag, std::span<const uint64_t> Numbers) {
    Writer Packed;
    for (uint64_t Number : Numbers)
      Packed.append(Number);
    return add(Tag, Packed);
  }

  const std::string &getBytes() const { return Bytes; }

private:
  void append(uint64_t Number) {
    for (; Number >= 0x80; Number >>= 7)
      Bytes += char(Number | 0x80);
    Bytes += char(Number);
  }

  std::string Bytes;
};

} // namespace jitscope::protobuf

#endif
