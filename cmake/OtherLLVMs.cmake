# One CMake project can find only one LLVM, so each further one is a build of its own.
include(ExternalProject)

foreach(major 19 20 21)
  set(JITSCOPE_LLVM${major}_DIR "" CACHE PATH "lib/cmake/llvm of LLVM ${major}, to support that too")
  if(NOT JITSCOPE_LLVM${major}_DIR)
    continue()
  endif()
  set(targets jitscope_preload)
  # Of these versions, only this one is in a release of llvmlite.
  if(major EQUAL 20)
    list(APPEND targets jitscope_bridge)
  endif()
  set(build ${PROJECT_BINARY_DIR}/with-llvm${major})
  list(TRANSFORM targets REPLACE ".+" ${build}/lib/lib\\0_llvm${major}.so OUTPUT_VARIABLE libraries)
  ExternalProject_Add(jitscope_with_llvm${major}
    SOURCE_DIR ${PROJECT_SOURCE_DIR}
    BINARY_DIR ${build}
    CMAKE_ARGS -DJITSCOPE_LLVM_MAJOR=${major} -DLLVM_DIR=${JITSCOPE_LLVM${major}_DIR}
               -DCMAKE_CXX_COMPILER=${CMAKE_CXX_COMPILER} -DCMAKE_BUILD_TYPE=${CMAKE_BUILD_TYPE}
               -DCMAKE_C_COMPILER=${CMAKE_C_COMPILER} -DJITSCOPE_PORTABLE=${JITSCOPE_PORTABLE}
               -DCMAKE_SKIP_BUILD_RPATH=${JITSCOPE_PORTABLE}
    BUILD_COMMAND ${CMAKE_COMMAND} --build . --target ${targets}
    BUILD_BYPRODUCTS ${libraries}
    BUILD_ALWAYS ON
    INSTALL_COMMAND "")
  install(PROGRAMS ${libraries} DESTINATION lib COMPONENT runtime)
endforeach()
