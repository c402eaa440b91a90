// Observers that an override or a weak property adds, on assignment and on inout.
final class Part { let name: String; init(_ name: String) { self.name = name }; deinit { print("release", name) } }
import Glibc
setvbuf(stdout, nil, _IONBF, 0)
class Base {
    var watched = Part("watched") { willSet { print("Base willSet") } didSet { print("Base didSet") } }
    var plain = Part("plain")
    var count = 0 { didSet { print("Base count", count) } }
}
final class Sub: Base {
    override var watched: Part { didSet { print("Sub didSet, was", oldValue.name) } }
    override var plain: Part { didSet { print("Sub didSet") } }
    override var count: Int { didSet { print("Sub count", count) } }
    weak var friend: Part? { didSet { print("friend is", friend?.name ?? "nil") } }
}
struct Failure: Error {}
func bump(_ value: inout Int, then body: () throws -> Void) rethrows { value += 1; try body() }
let sub = Sub()
let object: Base = sub
object.watched = Part("a")
object.plain = Part("b")
sub.friend = Part("passing")
bump(&object.count) { print("in place") }
try? bump(&object.count) { throw Failure() }
bump(&object.count) { print(object.count) }
