/*===- BridgeClient.c - What the bridge promises to a C program -----------===*/

#include "Pins.h"
#include "jitscope/bridge.h"

PIN_VALUE(JITSCOPE_LABEL_SEPARATOR, 0x1f);
PIN_TYPE(jitscope_module, struct jitscope_module);
PIN_TYPE(jitscope_lines, struct jitscope_lines);

/* Nothing reads this table. It is kept so that the linker must resolve it. */
__attribute__((used)) static const Pinned Functions[] = {
    PIN_FUNCTION(int, jitscope_bridge_llvm_major, (void)),
    PIN_FUNCTION(int, jitscope_bridge_probe_abi_version, (void)),
    PIN_FUNCTION(jitscope_module *, jitscope_bridge_create, (void)),
    PIN_FUNCTION(void, jitscope_bridge_dispose, (jitscope_module *)),
    PIN_FUNCTION(const char *, jitscope_bridge_error,
                 (const jitscope_module *)),
    PIN_FUNCTION(int, jitscope_bridge_set_options,
                 (jitscope_module *, const char *)),
    PIN_FUNCTION(int, jitscope_bridge_read,
                 (jitscope_module *, const void *, size_t)),
    PIN_FUNCTION(int, jitscope_bridge_describe,
                 (jitscope_module *, const jitscope_function *)),
    PIN_FUNCTION(void, jitscope_bridge_set_attribute,
                 (jitscope_module *, const char *, const char *, const char *)),
    PIN_FUNCTION(void, jitscope_bridge_instrument, (jitscope_module *)),
    PIN_FUNCTION(const char *, jitscope_bridge_skip_reason,
                 (jitscope_module *, const char *)),
    PIN_FUNCTION(int, jitscope_bridge_lower, (jitscope_module *)),
    PIN_FUNCTION(void, jitscope_bridge_strip, (jitscope_module *)),
    PIN_FUNCTION(int, jitscope_bridge_write,
                 (jitscope_module *, const void **, size_t *)),
    PIN_FUNCTION(jitscope_lines *, jitscope_bridge_read_lines,
                 (const void *, size_t)),
    PIN_FUNCTION(const char *, jitscope_bridge_lines_error,
                 (const jitscope_lines *)),
    PIN_FUNCTION(const jitscope_code *, jitscope_bridge_get_code,
                 (const jitscope_lines *, size_t)),
    PIN_FUNCTION(const jitscope_extent *, jitscope_bridge_get_extent,
                 (const jitscope_lines *, size_t, size_t)),
    PIN_FUNCTION(void, jitscope_bridge_dispose_lines, (jitscope_lines *)),
};

int main(void) {
  require(jitscope_bridge_probe_abi_version() == JITSCOPE_PROBE_ABI_VERSION,
          "the version of the probes");
  jitscope_module *Module = jitscope_bridge_create();
  require(jitscope_bridge_set_options(Module, "min-size=0") == 0, "an option");
  jitscope_bridge_dispose(Module);
  return 0;
}
