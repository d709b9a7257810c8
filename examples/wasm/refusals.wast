;; Modules that an engine must reject, each in its own phase.
(assert_malformed (module binary "\00wasm") "magic header not detected")
(assert_malformed (module quote "(func (i32.frobnicate))") "unknown operator")
(assert_invalid (module (func (result i32) (i64.const 1))) "type mismatch")
(assert_invalid (module (table 1 externref) (func (call_indirect (i32.const 0)))) "type mismatch")
(assert_unlinkable (module (import "nowhere" "f" (func))) "unknown import")
(assert_trap (module (func $start (unreachable)) (start $start)) "unreachable")
