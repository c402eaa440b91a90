// A generic optional, an indirect enum, an error and withExtendedLifetime all hold references.
final class Part { let name: String; init(_ name: String) { self.name = name }; deinit { print("release", name) } }
struct Slot<T> { var content: T? }
var slot = Slot(content: Part("in the slot"))
var copy = slot
slot.content = nil
print("the copy has", copy.content?.name ?? "nothing")
copy.content = nil

indirect enum List { case end, node(Part, List) }
var list = List.node(Part("first"), .node(Part("second"), .end))
list = .end

struct Broken: Error { let part: Part }
func assemble() throws { throw Broken(part: Part("broken")) }
do { try assemble() } catch let error as Broken { print("caught", error.part.name) }

var lock: Part? = Part("lock")
withExtendedLifetime(lock) {
    lock = nil
    print("still locked")
}
func use() {
    let first = Part("moved")
    let second = consume first
    print("using", second.name)
}
use()
print("done")
