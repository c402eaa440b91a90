class Obs { var handlers: [(String) -> Void] = []; var byId: [ObjectIdentifier: () -> Void] = [:] }
final class Box<T> { var v: T; init(_ v: T) { self.v = v }; deinit { print("box", v) } }
struct COW { private var b = Box([1]); var v: [Int] { get { b.v } set { if !isKnownUniquelyReferenced(&b) { b = Box(newValue); print("copy") } else { b.v = newValue } } } }
func run() { var a = COW(); var b = a; b.v.append(2); a.v.append(3); let o = Obs(); let k = Box(1); o.byId[ObjectIdentifier(k)] = { [weak k] in print(k?.v as Any) }; o.byId.values.forEach { $0() }
 let t = (Box("t0"), Box("t1")); let (x, _) = t; print(x.v); enum W { case one(Box<Int>), two(Box<Int>, Box<Int>) }; var w = W.two(Box(7), Box(8)); if case .two(let l, _) = w { w = .one(l) }; print("end")
 withExtendedLifetime(Box(9)) { print($0.v) }; let u = Unmanaged.passRetained(Box(10)); print(u.takeUnretainedValue().v); u.release(); var any: Any = Box(11); any = 1; _ = any; let r = Result<Box<Int>, Error> { Box(12) }; print((try? r.get())?.v as Any); _ = consume x }
run()
