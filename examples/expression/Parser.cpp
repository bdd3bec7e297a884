//===- Parser.cpp - Reading nested lists ----------------------------------===//

#include "Parser.h"

#include "llvm/Support/raw_ostream.h"

using namespace llvm;

void fail(unsigned Line, const Twine &Message) {
  errs() << "line " << Line << ": " << Message << '\n';
  exit(2);
}

std::vector<Expression> parse(StringRef Text) {
  // The lists that are still open, inside one that stands for the file.
  std::vector<Expression> Open(1);
  unsigned Line = 1;
  while (!(Text = Text.ltrim(" \t\r")).empty()) {
    if (Text.consume_front("\n")) {
      ++Line;
    } else if (Text.starts_with(";")) {
      Text = Text.substr(Text.find('\n'));
    } else if (Text.consume_front("(")) {
      Open.push_back({"", {}, Line});
    } else if (Text.consume_front(")")) {
      if (Open.size() == 1)
        fail(Line, "one ) too many");
      Open[Open.size() - 2].Items.push_back(std::move(Open.back()));
      Open.pop_back();
    } else {
      StringRef Word = Text.take_front(Text.find_first_of(" \t\r\n();"));
      Open.back().Items.push_back({Word.str(), {}, Line});
      Text = Text.drop_front(Word.size());
    }
  }
  if (Open.size() > 1)
    fail(Open.back().Line, "this ( is never closed");
  return std::move(Open.front().Items);
}
