;; Commands run in order, and share their instances.
(module $counter
  (global $count (export "count") (mut i32) (i32.const 0))
  (func (export "bump") (global.set $count (i32.add (global.get $count) (i32.const 1)))))
(register "counter" $counter)

(module
  (import "counter" "bump" (func $bump))
  (global (export "from the \"host\"\n") (import "spectest" "global_f64") f64)
  (func (export "twice") (call $bump) (call $bump))
  (func (export "same") (param externref) (result externref) (local.get 0))
  (func $forever (export "forever") (call $forever)))

(invoke $counter "bump")
(invoke "twice")
(assert_return (get $counter "count") (i32.const 3))
(assert_return (invoke "same" (ref.extern 7)) (ref.extern 7))
(assert_exhaustion (invoke "forever") "call stack exhausted")
(assert_return (get "from the \"host\"\n") (f64.const 666.6))
