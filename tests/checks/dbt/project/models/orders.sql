select n as id, n % 3 as customer_id, n * 1.00 as net from generate_series(1, 20) n
