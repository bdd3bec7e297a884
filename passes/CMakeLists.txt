set(JITSCOPE_LLVM_MAJOR 22 CACHE STRING "The LLVM major version to build for")
find_package(LLVM ${JITSCOPE_LLVM_MAJOR}.1 QUIET CONFIG
  HINTS /usr/lib/llvm-${JITSCOPE_LLVM_MAJOR})
if(NOT LLVM_FOUND)
  message(FATAL_ERROR
    "jitscope needs the headers and libraries of LLVM ${JITSCOPE_LLVM_MAJOR}. Install "
    "llvm-${JITSCOPE_LLVM_MAJOR}-dev with apt, or llvmdev=${JITSCOPE_LLVM_MAJOR} from conda-forge. "
    "If you have them elsewhere, set LLVM_DIR to their lib/cmake/llvm.")
endif()
set(LLVM_TOOLS_BINARY_DIR ${LLVM_TOOLS_BINARY_DIR} PARENT_SCOPE)

# A wheel would have to bring this library along, with all its symbols.
if(JITSCOPE_PORTABLE AND TARGET zstd::libzstd_shared)
  find_library(ZSTD_ARCHIVE libzstd.a REQUIRED)
  get_property(configurations TARGET zstd::libzstd_shared PROPERTY IMPORTED_CONFIGURATIONS)
  list(TRANSFORM configurations PREPEND IMPORTED_LOCATION_)
  foreach(property IMPORTED_LOCATION ${configurations})
    set_property(TARGET zstd::libzstd_shared PROPERTY ${property} ${ZSTD_ARCHIVE})
  endforeach()
endif()

# Headers only: each host decides which copy of LLVM the passes run on.
add_library(jitscope_llvm_headers INTERFACE)
separate_arguments(llvm_definitions NATIVE_COMMAND ${LLVM_DEFINITIONS})
target_include_directories(jitscope_llvm_headers SYSTEM INTERFACE ${LLVM_INCLUDE_DIRS})
target_compile_options(jitscope_llvm_headers INTERFACE
  ${llvm_definitions} -fno-exceptions $<$<NOT:$<BOOL:${LLVM_ENABLE_RTTI}>>:-fno-rtti>)

# For programs that are a host themselves.
add_library(jitscope_llvm INTERFACE)
if(TARGET LLVM)
  set(llvm_libraries LLVM)
  get_target_property(library LLVM LOCATION)
  set(JITSCOPE_LLVM_LIBRARY ${library} PARENT_SCOPE)
else()
  llvm_map_components_to_libnames(llvm_libraries asmparser debuginfodwarf native orcjit passes)
endif()
target_link_libraries(jitscope_llvm INTERFACE jitscope_llvm_headers ${llvm_libraries})

add_subdirectory(support)
add_subdirectory(instrument)
add_subdirectory(small)
add_subdirectory(lower)
add_subdirectory(lines)
add_subdirectory(explain)
add_subdirectory(jit)
add_subdirectory(plugin)
add_subdirectory(bridge)
add_subdirectory(orc)
add_subdirectory(capi)
add_subdirectory(preload)
