@propertyWrapper final class Ref<T> { var wrappedValue: T { didSet { print("set") } }; var projectedValue: Ref { self }; init(wrappedValue: T) { self.wrappedValue = wrappedValue }; deinit { print("ref gone") } }
class VM { @Ref var name = "a"; lazy var greet: () -> String = { [unowned self] in "hi " + self.name }; static let shared = VM(); private(set) var n = 0; weak var peer: VM? { didSet { print(oldValue == nil) } } }
do { let v = VM(); v.name += "b"; print(v.greet(), v.$name.wrappedValue); v.peer = .shared }
func g(@Ref x: Int) { print(x) }; g(x: 3)
var cache: [Int: Int] = [:]; func fib(_ n: Int) -> Int { if let c = cache[n] { return c }; let r = n < 2 ? n : fib(n - 1) + fib(n - 2); cache[n] = r; return r }; print(fib(50))
struct Big { var a = (1, 2); var s = ["x"]; var o: Int? = nil; lazy var l = a.0 + 1 }; var b = Big(); b.a.1 = 5; var b2 = b; b2.s[0] += "y"; b2.o = b2.l; b2.o? += 1; print(b, b2)
unowned(unsafe) let u = VM.shared; print(u.n); enum NS { static var c = [1]; static func f() { c.append(2) } }; NS.f(); print(NS.c)
let x: Int; if b.a.0 > 0 { x = 1 } else { x = 2 }; print(x); var oc: (() -> Void)? = nil; oc?(); oc = { print("oc") }; oc?()
func noesc(_ f: () -> Int) -> Int { withoutActuallyEscaping(f) { $0() } }; print(noesc { x })
struct Mat { var g: [[Int]] }; var mm = Mat(g: [[1, 2]]); mm.g[0].swapAt(0, 1); swap(&b, &b2); print(mm, b.s)
