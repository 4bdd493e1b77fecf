package poster

var scenes = []func(*canvas){peaks, sea, skyline, orbit, doorway, dunes, forest, searchlights}

func (c *canvas) disc(x, y, radius int, fill string, opacity float64) {
	c.add(`<circle cx="%d" cy="%d" r="%d" fill="%s" opacity="%.2f"/>`, x, y, radius, fill, opacity)
}

func (c *canvas) sun(x, y, radius int) {
	c.disc(x, y, radius+46, c.light, .08)
	c.disc(x, y, radius+20, c.light, .14)
	c.disc(x, y, radius, c.light, 1)
}

func (c *canvas) stars() {
	for range 46 {
		c.disc(c.between(0, width), c.between(0, 280), 1+c.random.IntN(8)/7, "#fff", .25+c.random.Float64()/2)
	}
}

// layers draws three outlines, each lower and darker than the last, and fills all that is below them.
func (c *canvas) layers(top, step int, outline func(y int)) {
	for i, fill := range []string{c.far, c.near, c.ground} {
		c.add(`<path fill="%s" d="M-40 %d`, fill, height)
		outline(top + i*step)
		c.add(`V%dz"/>`, height)
	}
}

func peaks(c *canvas) {
	c.sun(c.between(110, 290), c.between(150, 200), c.between(50, 80))
	c.layers(300, 62, func(y int) {
		for x, up := -40, c.random.IntN(2); x < width+90; x, up = x+c.between(45, 85), 1-up {
			c.add("L%d %d", x, y-up*c.between(45, 105))
		}
	})
}

func dunes(c *canvas) {
	c.stars()
	c.sun(c.between(90, 310), c.between(120, 190), c.between(30, 56))
	tilt := c.between(30, 60)
	c.layers(290, 60, func(y int) {
		tilt = -tilt
		c.add("V%dC120 %d 250 %d 440 %d", y+tilt/2, y-2*tilt, y+2*tilt, y-tilt/2)
	})
}

func forest(c *canvas) {
	c.stars()
	c.sun(c.between(130, 270), c.between(170, 210), c.between(70, 96))
	c.layers(330, 50, func(y int) {
		c.add("V%d", y)
		for range 15 {
			rise := c.between(22, 44)
			c.add("l12 -%dh-5l9 -%[1]dh-4l7 -%[1]dl7 %[1]dh-4l9 %[1]dh-5l12 %[1]d", rise)
		}
	})
}

func sea(c *canvas) {
	const horizon = 310
	x, radius := c.between(150, 250), c.between(84, 116)
	c.sun(x, horizon-c.between(20, 80), radius)
	c.add(`<rect y="%d" width="%d" height="%d" fill="%s"/>`, horizon, width, height, c.near)
	for i := range 11 {
		half := radius - i*7 + c.between(-14, 14)
		c.add(`<rect x="%d" y="%d" width="%d" height="4" rx="2" fill="%s" opacity="%.2f"/>`,
			x-half+c.between(-10, 10), horizon+7+i*12, 2*max(half, 4), c.light, .85-float64(i)*.07)
	}
	c.add(`<path fill="%s" d="M%d %dh52l-9 9h-36zm24-3v-58l26 58zm-4 0v-44l-19 44z"/>`, c.ground, x-c.between(0, 60), horizon-7)
}

func (c *canvas) roofs(top int) {
	c.layers(top, 52, func(y int) {
		for x := -40; x < width; {
			x += c.between(20, 46)
			c.add("V%dH%d", y-c.between(0, 100), x)
		}
	})
	for range 44 {
		c.add(`<rect x="%d" y="%d" width="4" height="6" fill="%s"/>`, 10*c.between(0, 39), top+54+13*c.between(0, 5), c.glow)
	}
}

func skyline(c *canvas) {
	c.sun(c.between(120, 280), c.between(170, 220), c.between(76, 104))
	c.roofs(320)
}

func searchlights(c *canvas) {
	c.stars()
	for i := range 4 {
		c.add(`<path fill="%s" opacity=".3" d="M%d 420L%d 0h%dz"/>`, c.light, 60+i*95, c.between(-100, 420), c.between(50, 90))
	}
	c.roofs(350)
}

func orbit(c *canvas) {
	c.stars()
	x, y, radius := c.between(180, 220), c.between(200, 230), c.between(88, 108)
	c.add(`<g transform="rotate(%d %d %d)">`, c.between(-30, 30), x, y)
	c.add(`<ellipse cx="%d" cy="%d" rx="176" ry="40" fill="none" stroke="%s" stroke-width="12"/>`, x, y, c.near)
	c.sun(x, y, radius)
	c.add(`<path d="M%d %da176 40 0 0 0 352 0" fill="none" stroke="%s" stroke-width="12"/></g>`, x-176, y, c.near)
	c.disc(c.between(40, 360), c.between(50, 80), 12, c.light, .9)
	c.disc(width/2, 990, 600, c.ground, 1)
}

func doorway(c *canvas) {
	const floor = 380
	x := c.between(160, 240)
	c.add(`<rect width="%d" height="%d" fill="%s"/>`, width, height, c.ground)
	for i, fill := range []string{c.near, c.far, c.glow, c.light} {
		radius := 196 - i*46
		c.add(`<path fill="%s" d="M%d %dV230a%d %[4]d 0 0 1 %d 0V%[3]dz"/>`, fill, x-radius, floor, radius, 2*radius)
	}
	c.add(`<path fill="%s" opacity=".4" d="M%d %dh116l120 130h-356z"/>`, c.light, x-58, floor)
	c.disc(x, floor-72, 7, c.ground, 1)
	c.add(`<path fill="%s" d="M%d %dl1-26h-4l3-32q7-9 16 0l3 32h-4l1 26h-5l-3-24-3 24z"/>`, c.ground, x-8, floor)
}
