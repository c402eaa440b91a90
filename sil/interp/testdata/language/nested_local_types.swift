enum NS { final class A { class B { var x = 1; deinit { print("B") } }; var b = B() }; struct K: ~Copyable { deinit { print("K") } }; class Sub: A.B { let r = A(); init?(f: Bool) { super.init(); if f { return nil } } } }
class B { var y = 2 }
func f() { let a = NS.A(); let k = NS.K(); print(a.b.x, B().y, a.b, NS.Sub(f: true) == nil); _ = k
  struct Outer { class In { var n = 1; deinit { print("In") } }; enum E { case a, b }; struct S { var q: Int }; var i = In() }
  let o = Outer(); print(o.i.n, Outer.E.b, Outer.S(q: 1))
  do { class T { var a = 1; deinit { print("T1") } }; print(T().a) }
  do { class T { var b = "x"; var a = 2; deinit { print("T2") } }; print(T().a) }
  enum L: Int, CaseIterable { case p, q }; print(L.allCases.map { $0.rawValue }, L(rawValue: 1)!, L.p == .q)
  protocol P { func g() }; struct I: P, Hashable { let v: Int; func g() { print("g", v) } }; let p: any P = I(v: 1); p.g(); print([I(v: 1): 2].count) }
f()
class Host { func m() { class Loc { weak var h: Host?; init(_ h: Host) { self.h = h }; deinit { print("loc", h != nil) } }; _ = Loc(self) }; init() { struct Z { var a: Int, b: Int }; print(Z(a: 1, b: 2)) }; var p: Int { struct Z { var b: String }; print(Z(b: "p")); return 1 } }
Host().m(); _ = Host().p; let c = { struct Y { var u = 1 }; print(Y()) }; c()
do { class A { deinit { print("top A") } }; _ = A() }; do { class A { let z = 1; deinit { print("top A2", z) } }; _ = A() }
