#pragma once

#include "lockstep/case.h"
#include "suites/cel/textproto.h"

namespace lockstep::cel {

/// Makes `test` expect the error in `matcher`, the `eval_error` or `any_eval_errors` of the test `item`.
/// Messages vary between engines, so any engine error satisfies it, except a parse error, and a missing
/// function, variable or overload that the test does not expect. Throws Error if `matcher` is malformed.
void ExpectEvaluationError(const ProtoField& item, const ProtoField& matcher, Case& test);

}  // namespace lockstep::cel
