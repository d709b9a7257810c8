;; lockstep.yaml gives this directory the tail-call proposal.
(module
  (import "spectest" "print" (func))
  (func $tick (export "tick") (param i32) (result i32)
    (if (result i32) (local.get 0)
      (then (return_call $tock (i32.sub (local.get 0) (i32.const 1))))
      (else (i32.const 42))))
  (func $tock (param i32) (result i32) (return_call $tick (local.get 0))))

(assert_return (invoke "tick" (i32.const 0)) (i32.const 42))
(assert_return (invoke "tick" (i32.const 1)) (i32.const 42))
(assert_return (invoke "tick" (i32.const 100000)) (i32.const 42))
