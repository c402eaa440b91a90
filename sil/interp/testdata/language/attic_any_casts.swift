class Thing { let name: String; init(_ n: String) { name = n } }
class Lamp: Thing {}; class Book: Thing { let pages = 9 }
var attic: [Any] = [0, 0.0, 42, 3.14, "hat", (3.0, 5.0), Book("atlas"), { (s: String) -> String in "hi \(s)" }, [1, 2], Optional<Int>.none as Any]
attic.append(Lamp("brass"))
for x in attic {
    switch x {
    case 0 as Int: print("zero")
    case let i as Int: print("int", i)
    case let d as Double where d > 0: print("positive", d)
    case is Double: print("double")
    case let (a, b) as (Double, Double): print("point", a, b)
    case let b as Book: print(b.name, b.pages)
    case let f as (String) -> String: print(f("you"))
    case let a as [Int]: print(a.count)
    default: print("other", x, type(of: x))
    }
}
let objects: [AnyObject] = [Lamp("a"), Book("b")]; for t in objects as! [Thing] { print(t.name, t is Lamp) }
