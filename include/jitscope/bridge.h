/*===- bridge.h - The passes, for a JIT with a private LLVM -------*- C -*-===*\
|*
|* Bitcode in, bitcode out. The bridge carries its own LLVM and exports none of
|* it. The host's LLVM must have the same major version.
|*
\*===----------------------------------------------------------------------===*/

#ifndef JITSCOPE_BRIDGE_H
#define JITSCOPE_BRIDGE_H

#include "jitscope/lines.h"

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/** A module being rewritten. Use it from one thread at a time.
 *
 * Functions that return int return 0 on success. Otherwise
 * jitscope_bridge_error names the cause. Whatever a function returns a pointer
 * to stays valid until the next call on the same module.
 */
typedef struct jitscope_module jitscope_module;

JITSCOPE_API int jitscope_bridge_llvm_major(void);
JITSCOPE_API int jitscope_bridge_probe_abi_version(void);

/** Creates an empty module, with the default options. */
JITSCOPE_API jitscope_module *jitscope_bridge_create(void);
JITSCOPE_API void jitscope_bridge_dispose(jitscope_module *module);
JITSCOPE_API const char *jitscope_bridge_error(const jitscope_module *module);

/** Takes the pass's options, as in "min-size=0;exclude=test_*". */
JITSCOPE_API int jitscope_bridge_set_options(jitscope_module *module,
                                             const char *options);

JITSCOPE_API int jitscope_bridge_read(jitscope_module *module,
                                      const void *bitcode, size_t size);

/** Offers `function->symbol` for instrumentation, under that description.
 *  Functions that are not described are left alone. */
JITSCOPE_API int jitscope_bridge_describe(jitscope_module *module,
                                          const jitscope_function *function);

/** Sets a function attribute, such as "jitscope-cheap". The module need not
 * have such a symbol. */
JITSCOPE_API void jitscope_bridge_set_attribute(jitscope_module *module,
                                                const char *symbol,
                                                const char *key,
                                                const char *value);

/** Inserts probe calls. The result is the copy to link into other modules.
 *
 *  With the option "lines", a call or a division that has lost its line gets it
 *  back from its !annotation: a label, as below, a separator and the line. */
JITSCOPE_API void jitscope_bridge_instrument(jitscope_module *module);

/** Why instrumentation skipped `symbol`, or null if it did not. */
JITSCOPE_API const char *jitscope_bridge_skip_reason(jitscope_module *module,
                                                     const char *symbol);

/** Expands probe calls inline. The result is the copy to generate code from.
 *  It cannot fail, and returns whether it changed the module. */
JITSCOPE_API int jitscope_bridge_lower(jitscope_module *module);

/** Removes probe calls, for code that will run without the runtime. */
JITSCOPE_API void jitscope_bridge_strip(jitscope_module *module);

/** Verifies the module and serialises it. */
JITSCOPE_API int jitscope_bridge_write(jitscope_module *module,
                                       const void **bitcode, size_t *size);

/** The line tables of an ELF object, for jitscope_add_code. They cover each
 *  function whose DISubprogram is named with a label: its name, signature, file
 *  and line, joined by this. Other code belongs to the line that called it. */
#define JITSCOPE_LABEL_SEPARATOR '\x1f'
typedef struct jitscope_lines jitscope_lines;

JITSCOPE_API jitscope_lines *jitscope_bridge_read_lines(const void *object,
                                                        size_t size);
/** Null, unless reading failed. */
JITSCOPE_API const char *
jitscope_bridge_lines_error(const jitscope_lines *lines);
/** Null after the last section. */
JITSCOPE_API const jitscope_code *
jitscope_bridge_get_code(const jitscope_lines *lines, size_t index);
/** A function of that section, whether or not it has lines. Null after the
 *  last. */
JITSCOPE_API const jitscope_extent *
jitscope_bridge_get_extent(const jitscope_lines *lines, size_t section,
                           size_t index);
JITSCOPE_API void jitscope_bridge_dispose_lines(jitscope_lines *lines);

#ifdef __cplusplus
}
#endif

#endif
