;; Floats compare by their bits, or by one of the two NaN patterns.
(module
  (func (export "div") (param i32 i32) (result i32) (i32.div_s (local.get 0) (local.get 1)))
  (func (export "negate") (param f32) (result f32) (f32.neg (local.get 0)))
  (func (export "ratio") (param f64 f64) (result f64) (f64.div (local.get 0) (local.get 1)))
  (func (export "swap") (param i64 f32) (result f32 i64) (local.get 1) (local.get 0))
  (func (export "roots") (param v128) (result v128) (f32x4.sqrt (local.get 0)))
  (global (export "signalling") (mut f32) (f32.const nan:0x1)))

(assert_return (invoke "div" (i32.const -7) (i32.const 2)) (i32.const -3))
(assert_trap (invoke "div" (i32.const 1) (i32.const 0)) "integer divide by zero")
(assert_return (invoke "negate" (f32.const 0)) (f32.const -0))
(assert_return (invoke "negate" (f32.const nan:0x1234)) (f32.const -nan:0x1234))
(assert_return (invoke "ratio" (f64.const 0) (f64.const 0)) (f64.const nan:canonical))
(assert_return (invoke "ratio" (f64.const nan:0x5) (f64.const 1)) (f64.const nan:arithmetic))
(assert_return (invoke "swap" (i64.const -1) (f32.const 1.5)) (f32.const 1.5) (i64.const -1))
(assert_return (invoke "roots" (v128.const f32x4 4 9 -1 0)) (v128.const f32x4 2 3 nan:canonical 0))
(assert_return (get "signalling") (f32.const nan:0x1))
