//===- OutOfMemory.h - What to say when memory runs out ---------*- C++ -*-===//

#ifndef JITSCOPE_CLI_OUTOFMEMORY_H
#define JITSCOPE_CLI_OUTOFMEMORY_H

#include <string>
#include <vector>

namespace jitscope {

/// From now on, an allocation that fails ends the command with status 2, and a
/// message that names these profiles and the limit. Catching std::bad_alloc
/// would not do: a stream swallows it and leaves its text cut short, and a JSON
/// value allocates in its destructor, where an exception aborts the process.
void exitIfOutOfMemory(const std::vector<std::string> &Paths);

} // namespace jitscope

#endif
