//===- Progress.cpp - The status line of a slow command -------------------===//

#include "Progress.h"

#include "runtime/os/SignalScopes.h"
#include "runtime/os/StatusLine.h"

namespace jitscope {

namespace status_line = runtime::status_line;

static void showUntil(std::future<void> Done, const std::string &Activity) {
  constexpr std::chrono::nanoseconds Interval(status_line::IntervalNs);
  while (Done.wait_for(Interval) == std::future_status::timeout)
    status_line::show(Activity);
  status_line::hide();
}

Progress::Progress(std::string Activity) {
  if (!status_line::prepare())
    return;
  runtime::BlockedSignals Inherited;
  try {
    Drawer = std::thread(showUntil, Done.get_future(), std::move(Activity));
  } catch (const std::system_error &) {
    // The work goes on without a status line.
    return;
  }
}

Progress::~Progress() {
  Done.set_value();
  if (Drawer.joinable())
    Drawer.join();
}

} // namespace jitscope
