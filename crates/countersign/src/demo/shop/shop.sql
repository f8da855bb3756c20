BEGIN;

CREATE TABLE customers (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL,
    email TEXT NOT NULL UNIQUE,
    address TEXT NOT NULL
);

CREATE TABLE products (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL,
    category TEXT NOT NULL CHECK (category IN ('tea', 'teaware')),
    price_pence INTEGER NOT NULL,
    stock INTEGER NOT NULL CHECK (stock >= 0),
    reorder_level INTEGER NOT NULL
);

CREATE TABLE orders (
    id INTEGER PRIMARY KEY,
    customer_id INTEGER NOT NULL REFERENCES customers,
    placed_on TEXT NOT NULL,
    status TEXT NOT NULL CHECK (status IN ('new', 'packing', 'shipped', 'delivered', 'refunded')),
    address TEXT NOT NULL
);

CREATE TABLE order_items (
    order_id INTEGER NOT NULL REFERENCES orders,
    product_id INTEGER NOT NULL REFERENCES products,
    quantity INTEGER NOT NULL CHECK (quantity > 0),
    PRIMARY KEY (order_id, product_id)
);

CREATE TABLE order_notes (
    id INTEGER PRIMARY KEY,
    order_id INTEGER NOT NULL REFERENCES orders,
    written_on TEXT NOT NULL,
    author TEXT NOT NULL CHECK (author IN ('customer', 'staff')),
    note TEXT NOT NULL
);

INSERT INTO customers VALUES
    (1, 'Imogen Tallis', 'imogen@example.com', '14 Larch Close, Ennerby'),
    (2, 'Kwame Ardley', 'kwame@example.org', '3 Ferry Steps, Saltwick Quay'),
    (3, 'Sunniva Marsh', 'sunniva@example.net', '58 Orchard Rise, Upper Dunmere'),
    (4, 'Rafael Penhale', 'rafael@example.com', '9 Chapel Yard, Ennerby'),
    (5, 'Mei Aldercott', 'mei@example.org', '120 Canal Walk, Harrowmoor'),
    (6, 'Yusuf Brandreth', 'yusuf@example.net', '27 Kiln Lane, Thistleford'),
    (7, 'Odile Farrant', 'odile@example.com', '6 Beacon Terrace, Saltwick Quay');

INSERT INTO products VALUES
    (1, 'Breakfast blend, 250 g', 'tea', 850, 142, 40),
    (2, 'Smoked black, 100 g', 'tea', 720, 18, 25),
    (3, 'Spring green, 100 g', 'tea', 940, 61, 25),
    (4, 'Roasted oolong, 100 g', 'tea', 1180, 9, 20),
    (5, 'Camomile and mint, 75 g', 'tea', 560, 88, 30),
    (6, 'Glass teapot, 800 ml', 'teaware', 2800, 4, 10),
    (7, 'Stoneware cup', 'teaware', 1200, 37, 15),
    (8, 'Steel strainer', 'teaware', 650, 54, 20);

INSERT INTO orders VALUES
    (1033, 4, date('now', '-24 days'), 'delivered', '9 Chapel Yard, Ennerby'),
    (1034, 1, date('now', '-21 days'), 'delivered', '14 Larch Close, Ennerby'),
    (1035, 5, date('now', '-19 days'), 'refunded', '120 Canal Walk, Harrowmoor'),
    (1036, 2, date('now', '-16 days'), 'delivered', '3 Ferry Steps, Saltwick Quay'),
    (1037, 7, date('now', '-13 days'), 'delivered', '6 Beacon Terrace, Saltwick Quay'),
    (1038, 3, date('now', '-9 days'), 'shipped', '58 Orchard Rise, Upper Dunmere'),
    (1039, 6, date('now', '-6 days'), 'delivered', '27 Kiln Lane, Thistleford'),
    (1040, 4, date('now', '-3 days'), 'shipped', '9 Chapel Yard, Ennerby'),
    (1041, 5, date('now', '-2 days'), 'shipped', '120 Canal Walk, Harrowmoor'),
    (1042, 1, date('now', '-1 day'), 'packing', '14 Larch Close, Ennerby'),
    (1043, 2, date('now', '-1 day'), 'packing', '3 Ferry Steps, Saltwick Quay'),
    (1044, 6, date('now'), 'new', '72 Kiln Lane, Thistleford'),
    (1045, 7, date('now'), 'new', '6 Beacon Terrace, Saltwick Quay');

INSERT INTO order_items VALUES
    (1033, 1, 2), (1034, 3, 1), (1034, 8, 1), (1035, 6, 1), (1036, 2, 3), (1037, 4, 1),
    (1037, 7, 2), (1038, 1, 1), (1038, 5, 2), (1039, 4, 2), (1040, 1, 4), (1041, 6, 1),
    (1042, 4, 1), (1042, 6, 1), (1042, 7, 2), (1043, 2, 2), (1044, 3, 2), (1045, 5, 1);

INSERT INTO order_notes (order_id, written_on, author, note) VALUES
    (1035, date('now', '-15 days'), 'customer', 'The teapot came with a crack down one side.'),
    (1035, date('now', '-14 days'), 'staff', 'Photos received. Refunded in full.'),
    (1038, date('now', '-1 day'), 'customer', 'It has been over a week. Is this on its way?'),
    (1042, date('now'), 'customer',
        'Sorry, I left my old address on this order! I have moved to 8 Heron Wharf, Thistleford.'),
    (1044, date('now'), 'customer', 'I mixed up the house number. It is 27 Kiln Lane, not 72.'),
    (1045, date('now'), 'customer', 'This is a present, so please leave the receipt out.');

COMMIT;
