set number tabstop=4
