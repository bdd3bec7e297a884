//===- Protobuf.h - Walking over a message's fields -------------*- C++ -*-===//

#ifndef JITSCOPE_XLA_PROTOBUF_H
#define JITSCOPE_XLA_PROTOBUF_H

#include <protozero/pbf_reader.hpp>
#include <string_view>
#include <vector>

namespace jitscope::runtime::xla {

/// A field is a number or some bytes. We need none of a fixed width.
struct Field {
  uint32_t Tag = 0;
  uint64_t Number = 0;
  std::string_view Bytes;
};

template <typename VisitT>
void forEachField(std::string_view Message, VisitT Visit) {
  for (protozero::pbf_reader In(Message.data(), Message.size()); In.next();) {
    Field Read{In.tag()};
    if (In.wire_type() == protozero::pbf_wire_type::varint) {
      Read.Number = In.get_uint64();
    } else if (In.wire_type() == protozero::pbf_wire_type::length_delimited) {
      protozero::data_view View = In.get_view();
      Read.Bytes = {View.data(), View.size()};
    } else {
      In.skip();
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
  const char *End = Packed.data() + Packed.size();
  for (const char *Next = Packed.data(); Next != End;)
    Numbers.push_back(protozero::decode_varint(&Next, End));
  return Numbers;
}

} // namespace jitscope::runtime::xla

#endif
