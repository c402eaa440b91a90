// A witness table leaves out the type that a protocol is nested in.
final class Oven {
    protocol Delegate: AnyObject { func done() -> Int }
    protocol Mark {}
    weak var delegate: Delegate?
}
enum Kettle {
    protocol Delegate { func done() -> Int }
    protocol Mark {}
    protocol Lid {}
}
protocol Marked: Oven.Mark {}
final class Cook: Oven.Delegate, Kettle.Mark { func done() -> Int { 1 } }
struct Guest: Kettle.Delegate, Marked, Kettle.Lid { func done() -> Int { 2 } }
struct Tray<Item> {}
extension Tray: Kettle.Lid where Item: Kettle.Lid {}
func ask(_ x: Any) {
    print((x as? Oven.Delegate)?.done() as Any, (x as? Kettle.Delegate)?.done() as Any, x is Oven.Mark, x is Kettle.Mark, x is Kettle.Lid)
    if let marked = x as? Marked { print(marked) }
}
let oven = Oven(), cook = Cook()
oven.delegate = cook
print(oven.delegate?.done() as Any)
ask(cook)
ask(Guest())
ask(Tray<Guest>())
ask(Tray<Cook>())
