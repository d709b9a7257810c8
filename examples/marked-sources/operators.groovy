List<Integer> ports = [80, 443]

//assert 22 !in ports           // @pass
//assert (false ==> true)       // @pass
//assert ports*.next() == [81, 444]  // @pass
//ports = ports +* 2            // @fail:parse
//ports << 8080                 // @fail the list then has three items

assert ports.size() == 2
