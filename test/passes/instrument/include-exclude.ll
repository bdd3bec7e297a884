; Globs match the name that the author wrote. Include beats size and exclude.
; RUN: %opt -passes='jitscope<exclude=geometry::*;include=*area;exclude=main>' -S %s | FileCheck %s

; CHECK: define i32 @_ZN8geometry4areaEi(i32 %side) [[PROBED:#[0-9]+]]
define i32 @_ZN8geometry4areaEi(i32 %side) {
  %area = mul i32 %side, %side
  ret i32 %area
}

; CHECK: define i32 @_ZN8geometry6volumeEi(i32 %side) [[EXCLUDED:#[0-9]+]]
define i32 @_ZN8geometry6volumeEi(i32 %side) {
  %area = call i32 @_ZN8geometry4areaEi(i32 %side)
  %volume = mul i32 %area, %side
  ret i32 %volume
}

; CHECK: define i32 @main() [[EXCLUDED]]
define i32 @main() {
  %volume = call i32 @_ZN8geometry6volumeEi(i32 3)
  ret i32 %volume
}

; CHECK-DAG: attributes [[PROBED]] = { "jitscope-probed" }
; CHECK-DAG: attributes [[EXCLUDED]] = { "jitscope-skipped"="excluded" }
