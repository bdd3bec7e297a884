//===- Fields.h - The keys and values of one line ---------------*- C++ -*-===//

#ifndef JITSCOPE_PROFILE_FIELDS_H
#define JITSCOPE_PROFILE_FIELDS_H

#include "absl/container/inlined_vector.h"

#include <nlohmann/json.hpp>

namespace jitscope {

class Fields {
public:
  using Json = nlohmann::ordered_json;

  /// Returns what is wrong with \p Line, or null. The line must outlive this.
  const char *parse(std::string_view Line);

  /// Null if there is no such key. Of equal keys, the last one counts.
  const Json *find(std::string_view Key) const {
    for (auto Each = All.rbegin(); Each != All.rend(); ++Each)
      if (Each->first == Key)
        return &Each->second;
    return nullptr;
  }

private:
  bool parsePlain(std::string_view Line);

  static constexpr size_t MaxPlainFields = 12;
  absl::InlinedVector<std::pair<std::string_view, Json>, MaxPlainFields> All;
  /// Owns the keys of a line that is not plain.
  Json Whole;
};

} // namespace jitscope

#endif
