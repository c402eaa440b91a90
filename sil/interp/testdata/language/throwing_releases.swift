enum E: Error { case a }
class R { let n: String; init(_ n: String) { self.n = n }; deinit { print("free", n) } }
class A { let r = R("a"); init(_ f: Bool) throws { if f { throw E.a } } }
class B: A { let s = R("b"); override init(_ f: Bool) throws { try super.init(f) }; convenience init?(x: Int) { if x < 0 { return nil }; try? self.init(x == 0) } }
for x in [-1, 0, 1] { print(B(x: x) != nil) }
func t(_ r: R) throws -> Int { if r.n == "2" { throw E.a }; return 1 }
do { _ = try [R("1"), R("2"), R("3")].map(t) } catch { print("caught") }
do { _ = try [R("1"), R("2")].reduce([R]()) { _ = try t($1); return $0 + [$1] } } catch { print("caught") }
do { print(R("p"), try t(R("2"))) } catch { print("caught") }
func cap() throws { var box = R("box"); let c = { box = R("box2") }; c(); _ = try t(R("2")) }
try? cap()
class CE: Error { deinit { print("err gone") } }
do { throw CE() } catch let e as CE { print(type(of: e)) }
func re<T>(_ f: () throws -> T) rethrows -> T { try f() }
print(re { 1 }); let es: [any Error] = [E.a, CE()]; print(es, es.map { $0 is E })
struct S { var x = 1; var y: Int { _read { yield x } _modify { yield &x; print("done") } } }
var s = S(); func inc(_ i: inout Int) throws { i += 1; throw E.a }; try? inc(&s.y); print(s.y)
