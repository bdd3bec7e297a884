//===- Progress.h - The status line of a slow command -----------*- C++ -*-===//

#ifndef JITSCOPE_CLI_PROGRESS_H
#define JITSCOPE_CLI_PROGRESS_H

#include <future>
#include <string>
#include <thread>

namespace jitscope {

/// Once this object has lasted a second, a terminal shows \p Activity until it
/// is gone.
class Progress {
public:
  explicit Progress(std::string Activity);
  ~Progress();
  Progress(const Progress &) = delete;
  Progress &operator=(const Progress &) = delete;

private:
  std::promise<void> Done;
  std::thread Drawer;
};

} // namespace jitscope

#endif
