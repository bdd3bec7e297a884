//===- CodeRecords.h - Reading what --explain keeps -------------*- C++ -*-===//

#ifndef JITSCOPE_PROFILE_CODERECORDS_H
#define JITSCOPE_PROFILE_CODERECORDS_H

#include "profile/Record.h"

namespace jitscope {

/// These add to the latest `code` record.
void readLoop(Record &R, MachineCode &Code);
void readObstacle(Record &R, MachineCode &Code);
void readInstruction(Record &R, MachineCode &Code);

/// The index of the instruction that holds the byte at \p Offset.
std::optional<size_t> findInstruction(const MachineCode &Code, uint64_t Offset);

} // namespace jitscope

#endif
