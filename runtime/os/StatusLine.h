//===- StatusLine.h - One line at the foot of the terminal ------*- C++ -*-===//
//
// The program, its libraries and its children may write to the terminal at any
// moment, and may stop in the middle of a line. We see none of that, so a line
// that was drawn at the cursor would sooner or later be mixed into theirs.
//
// Instead, the terminal is told to scroll all but its last row, as apt does for
// its progress bar. The status goes in that row, which ordinary output cannot
// reach, and the cursor goes straight back to where it was.
//
// Nothing here allocates memory or keeps a descriptor open.
//
//===----------------------------------------------------------------------===//

#ifndef JITSCOPE_RUNTIME_STATUSLINE_H
#define JITSCOPE_RUNTIME_STATUSLINE_H

#include <cstdint>
#include <string_view>

namespace jitscope::runtime::status_line {

/// How often to call show or hide.
inline constexpr uint64_t IntervalNs = 200'000'000;

/// Starts the clock, and returns whether standard error is a terminal that may
/// have a status line.
bool prepare();

/// Shows the time since prepare, and \p Activity. It shows nothing in the first
/// second, or in a background job. The caller must have all signals blocked.
void show(std::string_view Activity);

/// Gives the row back. The caller must have all signals blocked, or be about to
/// end the process.
void hide();

} // namespace jitscope::runtime::status_line

#endif
