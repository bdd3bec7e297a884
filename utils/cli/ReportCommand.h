//===- ReportCommand.h - jitscope report ------------------------*- C++ -*-===//

#ifndef JITSCOPE_CLI_REPORTCOMMAND_H
#define JITSCOPE_CLI_REPORTCOMMAND_H

#include "report/Report.h"

namespace jitscope {

absl::Status printReport(const std::string &Path, ReportOptions Options);

} // namespace jitscope

#endif
