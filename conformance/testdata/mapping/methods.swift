// A class func, a method that needs self, and a bound method, which holds its object.
final class Part { let name: String; init(_ name: String) { self.name = name }; deinit { print("release", name) } }
class Shape {
    let part = Part("shape")
    class func kind() -> String { "shape" }
    func keep() { print("a shape is not kept") }
    func describe() { print("a", type(of: self).kind()) }
}
var kept: Circle?
final class Circle: Shape {
    override class func kind() -> String { "circle" }
    override func keep() { kept = self }
}
let metatype: Shape.Type = Circle.self
print(metatype.kind())
var shape: Shape? = Circle()
shape!.keep()
var bound: (() -> Void)? = shape!.describe
shape = nil
kept = nil
bound!()
bound = nil
print("done")
