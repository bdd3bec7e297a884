/*===- Pins.h - Checks that a C header still says what it did -----*- C -*-===*\
|*
|* To pin a declaration is to repeat it in a form that compiles only while the
|* header agrees.
|*
\*===----------------------------------------------------------------------===*/

#ifndef JITSCOPE_TEST_PINS_H
#define JITSCOPE_TEST_PINS_H

#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>

/* NOLINTBEGIN(bugprone-macro-parentheses): a type cannot be in parentheses. */

#define PIN_VALUE(Name, Value) _Static_assert((Name) == (Value), #Name)

#define PIN_TYPE(Name, Type)                                                   \
  _Static_assert(_Generic((Name *)0, Type *: 1, default: 0), #Name)

/** Programs allocate these structs and make arrays of them, so even a field
 *  that is added at the end breaks a program that is already compiled. */
#define PIN_STRUCT(Name, Size)                                                 \
  PIN_TYPE(Name, struct Name);                                                 \
  PIN_VALUE(sizeof(Name), Size)

#define PIN_FIELD(Struct, Offset, Type, Name)                                  \
  _Static_assert(_Generic(&((Struct *)0)->Name, Type *: 1, default: 0) &&      \
                     offsetof(Struct, Name) == (Offset),                       \
                 #Struct "." #Name)

/** An entry for a table of Pinned. It compiles only if the function has exactly
 *  this type, and links only if the library exports the function. */
#define PIN_FUNCTION(Result, Name, Parameters)                                 \
  {#Name, (void (*)(void)) _Generic(&Name, Result(*) Parameters: Name)}

/* NOLINTEND(bugprone-macro-parentheses) */

typedef struct Pinned {
  const char *Name;
  void (*Address)(void);
} Pinned;

/** Unlike assert, this also checks in a release build. */
static inline void require(int Holds, const char *What) {
  if (Holds)
    return;
  fputs(What, stderr);
  fputs(": not as promised\n", stderr);
  exit(1);
}

#endif
