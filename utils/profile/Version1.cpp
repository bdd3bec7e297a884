//===- Version1.cpp - Reading what the first format said in words ---------===//

#include "profile/Version1.h"

#include "absl/strings/str_split.h"

namespace jitscope {

/// These are the sentences as that release wrote them, and must never change.
static constexpr std::pair<const char *, Code> Sentences[] = {
    {"again, for probes", Code::AgainForProbes},
    {"on first call", Code::OnFirstCall},
    {"uses dynamic globals", Code::UsesDynamicGlobals},
    {"uses lifted code", Code::UsesLiftedCode},
    {"links code compiled outside this profile", Code::LinksUnprofiledCode}};

Message recogniseSentences(const Message &Stored) {
  if (!Stored.isText())
    return Stored;
  std::string Text = Stored.putInWords();
  std::vector<std::string> Clauses =
      absl::StrSplit(Text, absl::MaxSplits("; ", 1));
  for (auto [Sentence, Meaning] : Sentences) {
    if (Clauses.front() != Sentence)
      continue;
    std::vector<Phrase> Phrases = Message(Meaning).getPhrases();
    if (Clauses.size() > 1)
      Phrases.push_back({"", {Clauses.back()}});
    return Message(std::move(Phrases));
  }
  return Stored;
}

} // namespace jitscope
