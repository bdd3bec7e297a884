//===- Saver.h - Saving the profile and printing its summary ----*- C++ -*-===//

#ifndef JITSCOPE_RUN_IR_SAVER_H
#define JITSCOPE_RUN_IR_SAVER_H

#include "jitscope/recorder.h"

#include <string>

namespace jitscope {

/// Create it before the program can change directory.
class Saver {
public:
  Saver(const std::string &Output, bool Quiet, const std::string &Page);

  /// From now on, the profile is saved however the program ends.
  void keepSaved(jitscope_recording *Recording) const;

  static void saveAndShow();

private:
  std::string Path;
  std::string ShownPath;
  std::string Page;
  bool Quiet;
};

} // namespace jitscope

#endif
