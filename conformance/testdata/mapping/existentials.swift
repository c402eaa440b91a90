// Casts from Any and from a protocol, and a delegate that is weak.
final class Part { let name: String; init(_ name: String) { self.name = name }; deinit { print("release", name) } }
protocol Speaker: AnyObject { func speak() }
class Animal { let part = Part("animal") }
final class Dog: Animal, Speaker { func speak() { print("woof") } }
func classify(_ value: Any) {
    if let number = value as? Int { print("number", number) }
    if let animal = value as? Animal { print("animal with", animal.part.name) }
    if let speaker = value as? Speaker { speaker.speak() }
    if value is Part { print("part") }
}
var animal: Animal? = Dog()
var values: [Any] = [7, animal!, Part("loose"), "text"]
for value in values { classify(value) }
print(values[3] as! String)
values = []

var speaker: Speaker? = animal as? Speaker
var object: AnyObject? = animal
weak var delegate: Speaker? = speaker
unowned(unsafe) let unsafe: Animal = animal!
print("same:", ObjectIdentifier(object!) == ObjectIdentifier(unsafe))
if let dog = animal as? Dog { dog.speak() }
var dog: Dog? = (object as! Dog)
animal = nil; speaker = nil; object = nil
delegate?.speak()
dog = nil
delegate?.speak()
print("done")
