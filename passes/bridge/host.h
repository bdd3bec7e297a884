//===- host.h - What only our Python package calls --------------*- C++ -*-===//

#ifndef JITSCOPE_BRIDGE_HOST_H
#define JITSCOPE_BRIDGE_HOST_H

#include "jitscope/bridge.h"

extern "C" {

/// These three are the functions of passes/small. A list of symbols has spaces
/// between them, and one that is returned lasts until the next call.
JITSCOPE_API const char *__jitscope_bridge_add_sums(jitscope_module *Module,
                                                    const char *Callees);
/// Returns the lost callees, a newline, and the doubtful ones.
JITSCOPE_API const char *__jitscope_bridge_settle_sums(jitscope_module *Module);
JITSCOPE_API uint64_t
__jitscope_bridge_hash_arithmetic(const jitscope_module *Module);

/// Probes and lowers every function, and gives \p Declare those that it skips.
/// Returns the module's \p Name with the suffix that keeps caches apart.
JITSCOPE_API const char *
__jitscope_bridge_probe_all(jitscope_module *Module, const char *Name,
                            int (*Declare)(const jitscope_function *, int));

/// Returns the records that __jitscope_explain_code takes, which last until the
/// next call. Null means that jitscope_bridge_lines_error says why not.
/// \p Bitcode was written between instrumenting and lowering. It and \p Object,
/// from which \p Lines was read, must be the same each time and outlive \p
/// Lines.
JITSCOPE_API const char *
__jitscope_bridge_explain(jitscope_lines *Lines, const char *Bitcode,
                          size_t BitcodeSize, const char *Object,
                          size_t ObjectSize, const char *Symbol);
}

#endif
