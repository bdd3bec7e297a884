//===- Environment.h - What a program is started with -----------*- C++ -*-===//
//
// Python itself runs the program, with the user's own command line, so nothing
// about the run is imitated. A sitecustomize module starts the profiler, from
// variables that are set here, and puts the environment back as it was.
//
//===----------------------------------------------------------------------===//

#ifndef JITSCOPE_CLI_ENVIRONMENT_H
#define JITSCOPE_CLI_ENVIRONMENT_H

#include <map>
#include <string>

namespace jitscope {

/// Makes the next Python run the sitecustomize module in the folder
/// \p Bootstrap, and gives that \p Settings.
void askPythonToProfile(const std::string &Bootstrap,
                        const std::map<std::string, std::string> &Settings);

/// Removes what only our own parts were meant to see. A shell script under
/// another "jitscope run" passes on that run's variables, and the program
/// belongs to this run.
void removeOurVariables();

/// A probed frame is larger, and a recursion that fits must go on fitting. New
/// threads take their default from this limit too.
void raiseStackLimit();

} // namespace jitscope

#endif
