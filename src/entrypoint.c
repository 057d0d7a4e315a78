// What must be C: the name that R looks for, and catching R's jumps.
#include <Rinternals.h>
#include <setjmp.h>

void R_init_ogbart_extendr(void *dll);
void ogbart_prepare_memory(void);

// Where an interrupt or an error, such as a time limit, was going when it was held up.
static SEXP held_jump;

void R_init_ogbart(void *dll) {
  R_init_ogbart_extendr(dll);
  ogbart_prepare_memory();
  held_jump = R_MakeUnwindCont();
  R_PreserveObject(held_jump);
}

static SEXP attend(void *call) {
  R_CheckUserInterrupt();
  return call ? Rf_eval(call, R_GlobalEnv) : R_NilValue;
}

static void hold(void *here, Rboolean is_jump) {
  if (is_jump) longjmp(*(jmp_buf *)here, 1);
}

// Lets R act on interrupts, then evaluates `call` if there is one. A jump over Rust's frames would
// leave its threads running, so it is held up, and 0 is returned.
int ogbart_poll(void *call) {
  jmp_buf here;
  if (setjmp(here)) return 0;
  R_UnwindProtect(attend, call, hold, &here, held_jump);
  return 1;
}

void ogbart_resume(void) { R_ContinueUnwind(held_jump); }
