let thing: Any = 1
print(thing as! String)
