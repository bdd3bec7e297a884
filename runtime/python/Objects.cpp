//===- Objects.cpp - Reading strings and bytes ----------------------------===//

#include "runtime/python/Objects.h"
#include "runtime/os/OwnProcess.h"

#include <array>
#include <cstring>

namespace jitscope::runtime::python {

namespace {
/// How each of the two kinds of object begins.
struct Header {
  uintptr_t References;
  uintptr_t Type;
  uint64_t Length;
  uint64_t Hash;
  /// Only a string has this. It is the first byte of a bytes object.
  uint8_t State;
};
} // namespace

static std::optional<Header> readHeader(uintptr_t Address, uintptr_t Type,
                                        uint64_t MaxLength) {
  Header Read{};
  std::span Bytes = std::as_writable_bytes(std::span(&Read, 1));
  if (!copyMemory(Address, Bytes.first(offsetof(Header, State) + 1)) ||
      Read.Type != Type || Read.Length > MaxLength)
    return std::nullopt;
  return Read;
}

static std::optional<std::string> readData(uintptr_t Address, size_t Bytes) {
  std::string Data(Bytes, '\0');
  if (!copyMemory(Address, std::as_writable_bytes(std::span(Data))))
    return std::nullopt;
  return Data;
}

static void appendUtf8(std::string &Out, uint32_t Character) {
  unsigned More =
      (Character >= 0x80) + (Character >= 0x800) + (Character >= 0x10000);
  constexpr std::array<uint8_t, 4> Leads = {0, 0xC0, 0xE0, 0xF0};
  Out += char(Leads[More] | (Character >> (6 * More)));
  while (More-- > 0)
    Out += char(0x80 | ((Character >> (6 * More)) & 0x3F));
}

std::optional<std::string> readString(const Interpreter &Python,
                                      uintptr_t Address) {
  constexpr uint8_t IsCompact = 1 << 5, IsAscii = 1 << 6;
  std::optional<Header> Read = readHeader(Address, Python.StringType, 1 << 16);
  if (!Read || !(Read->State & IsCompact))
    return std::nullopt;
  if (Read->State & IsAscii)
    return readData(Address + Python.At.String.Ascii, Read->Length);

  size_t Width = std::min((Read->State >> 2) & 7, 4);
  std::optional<std::string> Wide =
      readData(Address + Python.At.String.Other, Read->Length * Width);
  if (!Wide)
    return std::nullopt;
  std::string Text;
  for (size_t I = 0; I < Wide->size(); I += Width) {
    uint32_t Character = 0;
    memcpy(&Character, &(*Wide)[I], Width);
    appendUtf8(Text, Character);
  }
  return Text;
}

std::optional<std::string> readBytes(const Interpreter &Python,
                                     uintptr_t Address) {
  std::optional<Header> Read = readHeader(Address, Python.BytesType, 1 << 26);
  return Read ? readData(Address + offsetof(Header, State), Read->Length)
              : std::nullopt;
}

} // namespace jitscope::runtime::python
