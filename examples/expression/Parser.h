//===- Parser.h - Reading nested lists --------------------------*- C++ -*-===//

#ifndef EXPRESSION_PARSER_H
#define EXPRESSION_PARSER_H

#include "llvm/ADT/Twine.h"

#include <string>
#include <vector>

/// A word, or a list in parentheses.
struct Expression {
  std::string Word;
  std::vector<Expression> Items;
  unsigned Line = 0;

  /// The first word of a list.
  llvm::StringRef getHead() const {
    return Items.empty() ? llvm::StringRef() : Items.front().Word;
  }
};

std::vector<Expression> parse(llvm::StringRef Text);

[[noreturn]] void fail(unsigned Line, const llvm::Twine &Message);

#endif
