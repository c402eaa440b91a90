class T { let n: String; init(_ n: String) { self.n = n }; deinit { print("bye", n) } }
func f() {
  struct A { var x: Int; var y: Int; var s: T; var t: T; var q: Int?
    init(k: Int) { t = T("t"); y = k; s = T("s"); x = 2 } }
  struct B { var p: Int; var r: Int; init(_ a: Int) { r = a; p = a + 1 } }
  struct G<E> { var e: E; var n = 1; let k = 2 }
  typealias Pair = (Int, Int)
  var a = A(k: 1); a.y += 5; print(a, B(1), G(e: "x"))
  var ps: [Pair] = [(1, 2)]; ps.append((3, 4)); for p in ps { print(p) }; print(ps.map { $0.0 })
}
f()
