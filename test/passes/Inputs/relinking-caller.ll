declare i32 @callee(i32)

define i32 @main() {
  %first = call i32 @callee(i32 0)
  %second = call i32 @callee(i32 %first)
  ret i32 %second
}
