#pragma once

#include "lockstep/case.h"
#include "suites/cel/textproto.h"

namespace lockstep::cel {

/// If the test `item` uses cel-spec's protobuf test messages, such as TestAllTypes, makes a runner that
/// cannot construct them skip `test`. Call it after `test.procedure` is final.
void SkipWithoutTestMessages(const ProtoField& item, Case& test);

}  // namespace lockstep::cel
