print(Set([1]).count)
